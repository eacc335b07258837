"""The founding texts' experiments: `perceptron`, `neuron`, `feedback` and `thesis`."""
