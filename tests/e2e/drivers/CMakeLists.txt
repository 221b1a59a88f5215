# A user's project, built outside the checkout against the installed package.
cmake_minimum_required(VERSION 3.21)
project(driver C)
find_package(flipbook 0.1 REQUIRED)
add_executable(driver driver.c)
target_link_libraries(driver PRIVATE flipbook::client)
