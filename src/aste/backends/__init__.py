"""Ways to run a network. Each has one method, from a batch to its scores."""
