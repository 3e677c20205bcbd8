"""RNNLogic: chain rules, learned by EM, that rank the answers to a query on a knowledge graph."""
