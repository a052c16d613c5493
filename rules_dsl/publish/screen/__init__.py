"""The script that turns the HTML sheet into a GM's screen.

The program in `client/` is the same for every game. All that it knows of one is the engine and the
data that is made here, whose shapes `client/game.d.ts` states.
"""
