"""What the desk adds to the report's page."""
