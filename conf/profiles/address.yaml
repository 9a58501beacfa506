extends: text
