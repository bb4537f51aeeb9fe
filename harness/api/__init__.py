"""The Python API: a function for each study, and two scikit-learn estimators."""
