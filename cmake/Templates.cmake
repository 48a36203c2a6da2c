# A file under lib/ whose name is @ stands for one file for each type of a numeric vector's
# elements, with that type's tag in the place of every @.

set(element_tags u8 s8 u16 s16 u32 s32 u64 s64 f32 f64 c64 c128)

# Replaces the templates in a list of paths by the files that they stand for, and sorts it. Sets
# template_PATH and tag_PATH for each of those.
macro(expand_templates list)
  set(templates ${${list}})
  list(FILTER templates INCLUDE REGEX "@")
  list(FILTER ${list} EXCLUDE REGEX "@")
  foreach(template IN LISTS templates)
    foreach(tag IN LISTS element_tags)
      string(REPLACE "@" ${tag} instance ${template})
      list(APPEND ${list} ${instance})
      set(template_${instance} ${template})
      set(tag_${instance} ${tag})
    endforeach()
  endforeach()
  list(SORT ${list})
endmacro()

function(read_library_file folder path result)
  if(DEFINED template_${path})
    file(READ "${folder}/${template_${path}}" text)
    string(REPLACE "@" ${tag_${path}} text "${text}")
  else()
    file(READ "${folder}/${path}" text)
  endif()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()
