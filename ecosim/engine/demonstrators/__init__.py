"""The ways to find a demonstrator. Each lists the watchers of a block, with the one that each watches."""
