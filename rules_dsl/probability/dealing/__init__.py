"""The joint distribution of what is read from pools and hands, found without listing a throw.

The faces are dealt one after another: how many items of each source show this one, and how many
are left. A stream turns those counts into its own, and a fold carries only what it needs of them.
"""
