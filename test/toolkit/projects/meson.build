project('example', 'cpp', 'cuda')
parts = static_library('parts', 'sources/whole.cu')
executable('main', 'sources/main.cpp', link_with: parts, dependencies: dependency('cuda'))
