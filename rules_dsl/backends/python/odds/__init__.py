"""The odds mode: a rule as code that follows every fall of the dice at once.

`draws` turns each roll into a draw of only what is read from it. `schedule` drops what is not
needed, splits expressions and orders the steps so that equal states merge soon. `printer` writes
the result as calls on `execute/worlds.py`.
"""
