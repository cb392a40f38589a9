"""What the built-in kits share. Unlike `kit` and `conformance`, it may change in any release."""
