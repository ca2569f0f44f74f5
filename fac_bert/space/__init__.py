"""The Gradio page that a Hugging Face Space serves."""
