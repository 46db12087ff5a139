name: assistant
model: test # repeats its input; name a real model, and put its key in .env
instructions: You answer briefly.
