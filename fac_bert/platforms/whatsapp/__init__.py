"""WhatsApp's export of a chat."""
