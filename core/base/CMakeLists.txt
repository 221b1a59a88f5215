flipbook_module(base USES m Threads::Threads PACKAGES libxxhash)
target_compile_definitions(flipbook_base PRIVATE FLIPBOOK_VERSION="${PROJECT_VERSION}")
