"""The whole-review classifier of Gözükara and Özel (2016)."""
