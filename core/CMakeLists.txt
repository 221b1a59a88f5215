foreach(module base draw raster codec text physics sim objects render)
    add_subdirectory(${module})
endforeach()
