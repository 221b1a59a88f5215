flipbook_module(cli USES flipbook_api flipbook_client)
add_executable(flipbook main.c)
target_link_libraries(flipbook PRIVATE flipbook_cli)
