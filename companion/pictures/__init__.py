"""What is made of single pictures: teaching a deck from them, and advice on taking them."""
