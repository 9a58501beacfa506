"""The driver of ./dev bench. Each module in topics/ is one benchmark."""
