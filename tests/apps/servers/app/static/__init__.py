"""The app in a real browser, which these tests share."""
