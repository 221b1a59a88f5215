foreach(module base draw raster codec text physics lua model sim objects render)
    add_subdirectory(${module})
endforeach()
