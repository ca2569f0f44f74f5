"""Messages that arrive one at a time, from a gateway or a program. No web framework is here."""
