"""Small, fast neural networks."""
