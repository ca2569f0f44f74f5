"""Facebook, Instagram and Messenger: an account's download, and the tables for researchers."""
