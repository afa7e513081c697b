subdir('values')
