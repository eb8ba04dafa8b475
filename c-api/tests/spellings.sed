# The keys and values of the JSON that the header spells otherwise.
s/^\([123]\)d$/d\1/
s/^backend$/format/
s/^class$/kind/
s/^default$/default_value/
s/^vert$/vertex/
s/^tesc$/tess_control/
s/^tese$/tess_evaluation/
s/^geom$/geometry/
s/^frag$/fragment/
s/^comp$/compute/
s/^rgen$/ray_generation/
s/^rint$/intersection/
s/^rahit$/any_hit/
s/^rchit$/closest_hit/
s/^rmiss$/miss/
s/^rcall$/callable/
