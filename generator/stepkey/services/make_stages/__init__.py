"""The stages of `make`: load, generate, render and write."""
