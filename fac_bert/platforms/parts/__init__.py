"""An SMS that came in numbered parts, such as "(1/3)"."""
