"""Answers the requests of the playground, which runs this package in the browser.

`requests` is the door. `playground/src/protocol.ts` has the shape of each request and answer.
"""
