"""The rules of Territory Control, published at tannerstephen.com."""
