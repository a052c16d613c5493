"""Answers the requests of the playground, which runs this package in the browser.

Start at `requests.py`. `playground/src/protocol.ts` has the shape of each request and answer.
"""
