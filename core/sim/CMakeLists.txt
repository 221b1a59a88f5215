flipbook_module(sim USES flipbook_physics flipbook_model)
