"""Times rules-dsl beside hand-written code and its peers. `docs/performance.md` has the method."""
