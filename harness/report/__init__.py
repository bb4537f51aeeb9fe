"""Tables, statistics, error analysis and the write-up. It reads only a results folder."""
