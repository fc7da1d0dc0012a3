"""Generators of profiles. Each writer takes a path and a size, and returns the arguments for ncprof."""
