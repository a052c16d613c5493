"""The Python back end: one printer of steps and expressions, in three modes."""
