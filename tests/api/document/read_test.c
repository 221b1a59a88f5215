#include "api/document/read.h"
#include "api/problem/problem.h"
#include "tests/support/expect.h"

#define BOX(more) "{'objects': [{'id': 'a', 'type': 'rectangle', " more "}]}"
#define WITH_BOX(more) "{'objects': [{'id': 'a', 'type': 'rectangle'}], " more "}"
#define TWEEN(more) WITH_BOX("'tweens': [{'targets': 'a', " more "}]")
#define COMMAND(more) WITH_BOX("'timeline': [{'tick': 1, " more "}]")
#define RULE(more) WITH_BOX("'rules': [{'commands': [], " more "}]")
#define WITH_FOX(more)                                                                          \
    "{'assets': {'fox': {'type': 'spritesheet', 'src': 'art/character.png', 'frameWidth': 32, " \
    "'frameHeight': 32}}, " more "}"
#define ANIMATION(more)                                       \
    WITH_FOX("'animations': {'run': {'texture': 'fox', " more \
             "}}, 'objects': [{'type': 'sprite', 'play': 'run'}]")

// A document, where its mistake is, and part of what is said about it.
static const char *const MISTAKES[][3] = {
    {"[]", "", "a JSON object"},
    {"{'version': 2, 'new': 1}", "/version", "version 2"},
    {"{'backgruond': 'red'}", "/backgruond", "\"background\""},
    {"{'width': 1, 'width': 2}", "/width", "repeated"},
    {"{'height': 2e9}", "/height", "over the limit of 1073741824"},
    {"{'tickRate': 0}", "/tickRate", "from 1 to 1000"},
    {"{'seed': 0.5}", "/seed", "whole"},
    {"{'scenes': {}}", "/scenes", "at least one"},
    {"{'scenes': {'a': {}}, 'objects': []}", "/objects", "belongs in"},
    {"{'scenes': {'menu': {}}, 'start': 'manu'}", "/start", "\"menu\""},
    {"{'scenes': {'a/b': {'width': 1}}}", "/scenes/a~1b/width", "unknown key"},
    {"{'objects': [5]}", "/objects/0", "an object"},
    {"{'objects': [{}]}", "/objects/0/type", "type"},
    {"{'objects': [{'type': 'cirlce'}]}", "/objects/0/type", "\"circle\""},
    {"{'objects': [{'type': 'polygon'}]}", "/objects/0/points", "needs"},
    {"{'objects': [{'type': 'line', 'points': [[0, 0], [1]]}]}", "/objects/0/points/1", "[x, y]"},
    {"{'objects': [{'type': 'sprite'}]}", "/objects/0/texture", "needs"},
    {"{'objects': [{'type': 'fractal', 'maxIterations': 2e6}]}", "/objects/0/maxIterations",
     "--max-iterations"},
    {"{'objects': [{'type': 'noise', 'width': 16000, 'height': 16000}]}", "/objects/0/height",
     "--max-image-pixels"},
    {"{'objects': [{'type': 'noise', 'palette': ['red', 'rde']}]}", "/objects/0/palette/1",
     "colour"},
    {"{'objects': [{'id': 'a', 'type': 'sprite', 'texture': 'a'}]}", "/objects/0/texture",
     "generated"},
    {"{'objects': [{'id': 'a', 'type': 'circle'}, {'id': 'a', 'type': 'circle'}]}", "/objects/1/id",
     "twice"},
    {"{'objects': [{'id': 'a b', 'type': 'circle'}]}", "/objects/0/id", "letters"},
    {"{'objects': [{'id': '_a', 'type': 'circle'}]}", "/objects/0/id", "letters"},
    {BOX("'group': ['b', '😀']"), "/objects/0/group/1", "letters"},
    {BOX("'group': 'a'"), "/objects/0/id", "also the name of a group"},
    {BOX("'x': '12'"), "/objects/0/x", "a number, got \"12\""},
    {BOX("'visible': 1"), "/objects/0/visible", "true or false"},
    {BOX("'blendMode': 'overlay'"), "/objects/0/blendMode", "\"screen\""},
    {BOX("'color': 'red'"), "/objects/0/color", "\"fillColor\""},
    {BOX("'prefb': 'p'"), "/objects/0/prefb", "\"prefab\""},
    {BOX("'children': []"), "/objects/0/children", "container"},
    {BOX("'body': true"), "/objects/0/body", "an object"},
    {BOX("'body.mass': 1"), "/objects/0/body.mass", "nested"},
    {BOX("'body': {'blocked': {'up': true}}"), "/objects/0/body/blocked/up", "only be read"},
    {BOX("'controller': {}"), "/objects/0/controller/type", "needs"},
    {BOX("'controller': {'type': 'topDown', 'jumpSpeed': 1}"), "/objects/0/controller/jumpSpeed",
     "platformer"},
    {BOX("'controller': {'type': 'topDown', 'keys': {'lfet': 'a'}}"),
     "/objects/0/controller/keys/lfet", "\"left\""},
    {BOX("'rates': {'visible': 1}"), "/objects/0/rates/visible", "no number"},
    {BOX("'rates': {'body.mass': 1}"), "/objects/0/rates/body.mass", "no body"},
    {BOX("'bind': {'x': {'from': 'pointer.z', 'range': [0, 1]}}"), "/objects/0/bind/x/from",
     "pointer.x"},
    {BOX("'bind': {'x': {'from': 'pointer.x'}}"), "/objects/0/bind/x/range", "[a, b]"},
    {BOX("'prefab': 'p'"), "/objects/0/prefab", "unknown prefab"},
    {"{'prefabs': {'p': {'alhpa': 1}}}", "/prefabs/p/alhpa", "\"alpha\""},
    {"{'prefabs': {'p': {'prefab': 'p'}}}", "/prefabs/p/prefab", "cycle"},
    {"{'prefabs': {'p': {'type': 'container', 'children': [{'prefab': 'p'}, {'prefab': 'p'}]}}}",
     "/prefabs/p/children", "cycle"},
    {"{'prefabs': {'p': {'type': 'circle', 'id': 'one'}}, 'objects': [{'prefab': 'p'}, {'prefab': "
     "'p'}]}",
     "/objects/1", "twice"},
    {WITH_BOX("'camera': {'follow': 'b'}"), "/camera/follow", "unknown id"},
    {WITH_BOX("'camera': {'bounds': {'widht': 1}}"), "/camera/bounds/widht", "\"width\""},
    {WITH_BOX("'physics': {'colliders': [['a']]}"), "/physics/colliders/0", "pair"},
    {WITH_BOX("'physics': {'overlaps': [['a', 'camera']]}"), "/physics/overlaps/0/1",
     "an id or a group"},
    {WITH_BOX("'tweens': [{'x': 1}]"), "/tweens/0/targets", "missing"},
    {TWEEN("'duraton': 1"), "/tweens/0/duraton", "\"duration\""},
    {TWEEN("'ease': 'Sine.easeInn'"), "/tweens/0/ease", "Sine.easeIn"},
    {TWEEN("'x': '+5'"), "/tweens/0/x", "+=n"},
    {TWEEN("'x': {'from': 1}"), "/tweens/0/x/to", "missing"},
    {TWEEN("'x': {'from': 1, 'to': [1, 2]}"), "/tweens/0/x/to", "whole path"},
    {TWEEN("'visible': false"), "/tweens/0/visible", "cannot be tweened"},
    {TWEEN("'fontSize': 9"), "/tweens/0/fontSize", "the target has no"},
    {TWEEN("'x': 1, 'duration': 0, 'repeat': 1"), "/tweens/0/repeat", "above 0"},
    {TWEEN("'loop': -1, 'tweens': [{'x': 1, 'duration': 0}]"), "/tweens/0/loop", "above 0"},
    {TWEEN("'x': 1, 'ease': 'Stepped', 'easeParams': [0]"), "/tweens/0/easeParams", "no value"},
    {TWEEN("'ease': 'Elastic', 'x': {'to': 1, 'easeParams': [null, 0]}"), "/tweens/0/x/easeParams",
     "no value"},
    {RULE("'on': 'keyup', 'if': {'a.x': {'gt': null, 'eq': '0'}}"), "/rules/0/if/a.x/eq",
     "a number"},
    {COMMAND("'at': 1, 'do': 'pause'"), "/timeline/0/at", "not both"},
    {COMMAND("'do': 'set', 'target': 'a'"), "/timeline/0/props", "missing"},
    {COMMAND("'do': 'set', 'target': 'a', 'props': {'width': 'wide'}"), "/timeline/0/props/width",
     "a number"},
    {COMMAND("'do': 'set', 'target': 'a', 'props': {'body': null}"), "/timeline/0/props/body",
     "taken away"},
    {WITH_FOX("'objects': [{'id': 'a', 'type': 'sprite', 'texture': 'fox'}], 'timeline': "
              "[{'tick': 9, 'do': 'set', 'target': 'a', 'props': {'texture': null}}]"),
     "/timeline/0/props/texture", "no default"},
    {COMMAND("'do': 'play', 'target': 'a'"), "/timeline/0/target", "a sprite"},
    {COMMAND("'do': 'setTile', 'target': 'a', 'column': 0, 'row': 0, 'tile': 0"),
     "/timeline/0/target", "a tilemap"},
    {COMMAND("'do': 'stopTween'"), "/timeline/0", "either"},
    {COMMAND("'do': 'input', 'keys': {'a': 1}"), "/timeline/0/keys/a", "true or false"},
    {RULE("'on': 'colide'"), "/rules/0/on", "\"collide\""},
    {RULE("'on': 'keydown', 'a': 'a'"), "/rules/0/a", "unknown key"},
    {RULE("'on': 'timer'"), "/rules/0", "\"every\""},
    {RULE("'on': 'worldbounds', 'side': 'top'"), "/rules/0/side", "\"up\""},
    {RULE("'on': 'spawn', 'if': {'$b.x': {'eq': 1}}"), "/rules/0/if/$b.x", "$b"},
    {RULE("'on': 'spawn', 'if': {'a': {'eq': 1}}"), "/rules/0/if/a", "a property"},
    {RULE("'on': 'spawn', 'if': {'a.x': {'gt': 'one'}}"), "/rules/0/if/a.x/gt", "a number"},
    {WITH_BOX("'rules': [{'on': 'emit', 'commands': [{'at': 5, 'do': 'pause'}]}]"),
     "/rules/0/commands/0/at", "unknown key"},
    {ANIMATION("'frames': [0, 25]"), "/animations/run/frames/1", "0 to 24"},
    {ANIMATION("'frames': {'start': 20, 'end': 2000000000}"), "/animations/run/frames/end",
     "no frame 25"},
    {ANIMATION("'frames': {'prefix': 'run', 'end': 2, 'zeroPad': 2}"), "/animations/run/frames",
     "run00"},
    {ANIMATION("'frames': []"), "/animations/run/frames", "a list of frames"},
    {WITH_FOX("'timeline': [{'tick': 999, 'do': 'spawn', 'object': {'type': 'sprite', 'texture': "
              "'fox', 'frame': 25}}]"),
     "/timeline/0/object/frame", "no frame 25"},
    {WITH_FOX("'objects': [{'id': 'a', 'type': 'sprite', 'texture': 'fox'}], 'timeline': [{'tick': "
              "1, 'do': 'set', 'target': 'a', 'props': {'frame': 25}}]"),
     "/timeline/0/props/frame", "no frame 25"},
};

Test(document, every_mistake_is_refused_at_its_place_with_what_was_expected) {
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        expect_error(refusal(MISTAKES[i][0], 1), MISTAKES[i][1], MISTAKES[i][2]);
    }
}

Test(document, all_mistakes_are_listed_and_none_is_the_echo_of_another) {
    const char *json = "{\"assets\": {\"lost\": \"lost.png\"}, \"prefabs\": {\"p\": {\"type\": "
                       "\"circle\", \"y\": []}},"
                       " \"objects\": [{\"prefab\": \"p\", \"dpeth\": 1}, {\"prefab\": \"p\"},"
                       " {\"id\": \"a\", \"type\": \"sprite\", \"texture\": \"lost\"}], "
                       "\"tweens\": [{\"targets\": \"b\", \"x\": 1}]}";
    const char *const PLACES[] = {"/assets/lost", "/prefabs/p/y", "/objects/0/dpeth",
                                  "/tweens/0/targets"};
    Errors errors = {0};
    Files *files = files_create(&(FilesDesc){0}, &LIMITS_DEFAULT);
    cr_assert_null(
        document_read(test_engine(), &(DocumentDesc){json, strlen(json), .files = files}, &errors));
    cr_assert_eq(errors.count, COUNT_OF(PLACES));
    for (size_t i = 0; i < errors.count; i++) {
        cr_expect_str_eq(errors_at(&errors, i)->pointer, PLACES[i]);
    }
    errors_free(&errors);
    files_destroy(files);
}

Test(document, prefabs_that_multiply_meet_the_limit_on_objects) {
    Buffer json = {0};
    buffer_add_string(&json, "{'prefabs': {");
    for (int i = 40; i > 0; i--) {
        buffer_printf(
            &json,
            "'p%d': {'type': 'container', 'children': [{'prefab': 'p%d'}, {'prefab': 'p%d'}]},", i,
            i - 1, i - 1);
    }
    buffer_add_string(&json, "'p0': {'type': 'circle'}}}");
    Limits limits = LIMITS_DEFAULT;
    limits.objects = 1000;
    Error err = refusal_within(&limits, buffer_string(&json), 0);
    cr_expect_not_null(strstr(problem_detail(&err).text, "--max-objects"), "%s", err.message);
    buffer_free(&json);
}

Test(document, an_object_overrides_its_prefabs_and_null_brings_back_the_default) {
    World *world = world_of("{'prefabs': {'base': {'type': 'rectangle', 'x': 1, 'y': 2, 'scaleX': "
                            "5, 'rates': {'depth': 60},"
                            "   'controller': {'type': 'topDown', 'speed': 60, 'keys': {'left': "
                            "'a'}}}, 'more': {'prefab': 'base', 'y': 3, 'id': 'héros-1'}},"
                            " 'objects': [{'prefab': 'more', 'x': null, 'scale': 2, 'rates': null, "
                            "'controller': {'keys': {'right': 'd'}}, '$comment': 1}],"
                            " 'seed': 'any text', 'timeline': [{'tick': 0, 'do': 'input', 'keys': "
                            "{'ArrowLeft': true}}]}");
    EXPECT_AT(world, 4, "héros-1.x", "-4", "héros-1.y", "3", "héros-1.scaleX", "2", "héros-1.depth",
              "0");
    world_destroy(world);
}

Test(document, a_word_of_phasers_or_a_files_name_gets_pointed_advice) {
    const char *const CASES[][3] = {
        {"{'backgroundColor': 0}", "/backgroundColor", "use `background`"},
        {"{'physics': {'arcade': {}}}", "/physics/arcade", "`gravity` directly"},
        {"{'camera': {'startFollow': 'a'}}", "/camera/startFollow", "use `follow`"},
        {"{'tweens': [{'targets': 'camera', 'zoom': 2, 'ease': 'Bonce'}]}", "/tweens/0/ease",
         "\"Bounce\""},
        {"{'objects': [{'type': 'triangle'}]}", "/objects/0/type", "use `polygon`"},
        {"{'objects': [{'type': 'circle', 'postFX': 1}]}", "/objects/0/postFX", "`blur`"},
        {"{'objects': [{'type': 'text', 'fill': 1}]}", "/objects/0/fill", "use `color`"},
        {"{'objects': [{'type': 'circle', 'body': {'bounce': 1}}]}", "/objects/0/body/bounce",
         "`bounceX` and `bounceY`"},
        {"{'objects': [{'type': 'particles', 'count': 3}]}", "/objects/0/count", "use `quantity`"},
        {"{'objects': [{'type': 'particles', 'scale': {'start': 1, 'end': 0}}]}",
         "/objects/0/scale", "use `particleScale`"},
        {"{'tweens': [{'targets': 'camera', 'zoom': 2, 'loop': -1}]}", "/tweens/0/loop",
         "use `repeat`"},
        {"{'objects': [{'type': 'sprite', 'texture': 'hero.png'}]}", "/objects/0/texture",
         "not a file's"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        expect_error(refusal(CASES[i][0], 0), CASES[i][1], CASES[i][2]);
    }
}

Test(document, a_needed_key_that_is_misspelt_is_reported_as_unknown_too) {
    const char *const CASES[][3] = {
        {"{\"objects\": [{\"typ\": \"circle\", \"radius\": 1}]}", "/objects/0/typ", "\"type\""},
        {"{\"tweens\": [{\"target\": \"camera\", \"zoom\": 1}]}", "/tweens/0/target",
         "\"targets\""},
        {"{\"timeline\": [{\"tick\": 1, \"Do\": \"pause\"}]}", "/timeline/0/Do", "\"do\""},
        {"{\"rules\": [{\"On\": \"timer\", \"after\": 1}]}", "/rules/0/On", "\"on\""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Errors errors = {0};
        Files *files = files_create(&(FilesDesc){0}, &LIMITS_DEFAULT);
        DocumentDesc desc = {CASES[i][0], strlen(CASES[i][0]), .files = files};
        cr_assert_null(document_read(test_engine(), &desc, &errors));
        cr_assert_eq(errors.count, 2, "%s", CASES[i][0]);
        expect_error(*errors_at(&errors, 1), CASES[i][1], CASES[i][2]);
        errors_free(&errors);
        files_destroy(files);
    }
}
