"""Searches, fits and scores classifiers, on this machine or on a Dask cluster."""
