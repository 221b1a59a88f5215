foreach(module base draw raster codec text physics model sim objects render)
    add_subdirectory(${module})
endforeach()
