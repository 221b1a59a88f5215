local words = {}
for key, value in ('x = (1, (2)), name = ann'):gmatch('%f[%w](%a+)%s*=%s*([^,]-)()') do
  words[key] = ('%5s %q'):format(value, utf8.char(233))
end
return {words, ('a(b)a'):gsub('^(.)%b()%1$', '%1%0%%'), ('a.b'):find('.', -2, true), #('i4z'):pack(1, 'x')}
