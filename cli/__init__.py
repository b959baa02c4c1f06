"""The commands: parse, call the model, print."""
