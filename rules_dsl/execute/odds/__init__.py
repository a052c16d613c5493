"""Runs the route of an odds calculation on every state that the dice can lead to."""
