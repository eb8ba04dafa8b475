#version 460

struct Pair { vec2 first; float second; };

layout(location = 0) in Running { vec4 ramp; flat int id; Pair pair; } running;
in Scattered { layout(location = 7, component = 1) vec2 late; layout(location = 5) noperspective float early; } scattered;
layout(location = 8) in Pair pairs[2];
layout(location = 0) out vec4 color;

void main() {
    Pair chosen = pairs[running.id & 1];
    color = 0.25 * (running.ramp + vec4(running.pair.first, scattered.late));
    color += 0.25 * vec4(chosen.first, chosen.second * scattered.early, running.pair.second);
}
