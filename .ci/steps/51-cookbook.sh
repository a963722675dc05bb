# Each recipe of the cookbook and each preset of actions, with the real programs.
use_recipe_tools
use_go
use_tenter
pytest --verbose tests/cookbook
