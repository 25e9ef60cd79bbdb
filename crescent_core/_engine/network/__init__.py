"""The learned evaluation that guides the hunt."""
