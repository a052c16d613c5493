"""The exact distributions of dice and pools, and the budget that working them out may spend."""
