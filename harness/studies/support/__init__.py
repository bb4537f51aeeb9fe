"""What the studies share: choosing classifiers, running them and recording results."""
