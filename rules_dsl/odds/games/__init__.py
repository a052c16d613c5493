"""Solves a stochastic game with total rewards, of one player or of two. It knows no rule.

`game` is the plain data. `regions` finds the options that are safe, `in_fractions` and
`in_decimals` find the values and so the best options, and `solving` takes one of those.
"""
