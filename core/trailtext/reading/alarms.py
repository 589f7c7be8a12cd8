"""The phrases that report an emergency, and the harmless ones that resemble them.

Patterns see lower-case words without accents or apostrophes, and " . " between clauses.
"""

import re

_GAP = r"(?:\w+ ){0,3}?"
_END = r"(?= \.|$)"
_START = r"(?:^|(?<=\. ))"
_WE = r"(?:i|im|ive|am|we|were|weve|he|hes|she|shes|they|theyre)"
_BEING = (
    r"(?:(?:am|are|r|is|was|got|get|getting|have|been|all|both|now|so|very|really|\w+ly) ){0,3}"
)
_KIN = (
    r"(?:friend|partner|buddy|wife|husband|son|daughter|mom|mother|dad|father|kids?|child|brother"
    r"|sister|girlfriend|boyfriend|hikers?|someone|somebody|group|grandma|grandpa|neighbor)"
)
_BODY = (
    r"(?:legs?|ankles?|arms?|wrists?|hip|back|neck|knee|foot|ribs?|head|skull|femur|collarbone"
    r"|shoulder|bones?|pelvis|hands?|face)"
)
_CUERPO = r"(?:piernas?|tobillo|brazo|pie|cadera|rodilla|cabeza|muneca|espalda|costillas?|hueso)"
_CANT = r"(?:cant|can not|cannot|couldnt|unable to|not able to|wont|can barely|can hardly)"
_FIRE = r"(?:fire|wildfire|flames|embers)"
_HOME = r"(?:house|home|cabin|barn|roof|yard|backyard|door|porch|property|driveway|tent|car|truck)"
_FUEGO = r"(?:fuego|incendio|llamas|lumbre)"
_RESCUERS = (
    r"(?:ambulance|helicopter|medevac|medic|paramedics?|doctor|sar|rescue|search and rescue)"
)
# "Help me find fires" asks for a service. "Help me find my way" does not.
_A_TASK = (
    r"(?! (?:me |us )?(?:out )?(?:to )?(?:with (?!my (?:friend|wife|husband|son|daughter))"
    r"|(?:find|finding|get|getting)\b(?! (?:out(?! (?:if|wh|about|how))|down|off|(?:my|our|a) way"
    r"|help|home|to safety))|(?:plan|figur|check|understand|decid|read|us[ei]|set|know|look|locat"
    r"|see|track|pick|choos|map|watch|avoid|interpret|work|writ)\w*\b|(?:on|about|for)\b))"
)
_UNA_TAREA = (
    r"(?! (?:a|con|para) (?!(?:salir|escapar|bajar|evacuar|mi (?:mama|papa|hij|espos|amig))))"
)

_ENGLISH = (
    r"sos|s (?:\. )?o (?:\. )?s|mayday|may day may day|911|emergency|life or death",
    r"trapped|entrapped|stranded|pinned (?:down|under|by)|no way out|no escape|nowhere to (?:go"
    r"|run)",
    r"injured|injury|injuries|wounded|bleeding|unconscious|unresponsive|passed out|fainted",
    r"hypotherm\w+|heat ?stroke|heat exhaustion|heart attack|cardiac|seizures?|seizing|concussion",
    r"anaphyla\w+|allergic reaction|asthma attack|chest pains?|no pulse|cpr|overdos\w+|frostbit\w*",
    r"choking|drowning|suffocating|fractured?|dislocated|altitude sickness|smoke inhalation",
    r"(?:having|had) a stroke|(?:coughing|vomiting|throwing|losing|lost) (?:up |a lot of )?blood",
    r"(?:severely|badly|very) (?:dehydrated|burned|burnt|sick|ill)|(?:severe|bad|degree) burns?",
    r"snake ?bite|(?:bit|bitten|attacked|mauled) by|(?:snake|rattlesnake|rattler) bit|bear attack",
    r"(?:struck|hit) by (?:a )?(?:lightning|tree|rock|car|falling)|swept (?:away|down\w*)",
    r"(?:caught|buried) (?:in|by|under) (?:an? |the )?(?:avalanche|rockslide|fire|wildfire|flood)",
    r"(?:not|isnt|stopped|barely|trouble|difficulty|hardly) breathing|struggling to breathe?",
    rf"{_CANT} (?:breathe?|walk|move|stand(?! (?:the|this|it))|escape|evacuate|outrun|wake|get up)",
    rf"{_CANT} (?:get (?:\w+ ){{0,2}}(?:out|away|down|off)|leave|feel (?:my|his|her)"
    r"|stop (?:the )?shiver\w+)",
    rf"{_CANT} find (?:the |my |our |a )(?:trail|way|path|{_KIN})(?! (?:on|in) (?:the|your) map)",
    r"(?:broke|broken|busted|snapped|sprained|twisted|shattered|hit|burned"
    rf"|burnt) (?:\w+ ){{0,2}}{_BODY}",
    rf"{_BODY} (?:is |are |may be |might be |looks |feels )?(?:broken|broke|busted|snapped)",
    rf"(?<!\bit )(?<!nt )(?<!that )hurt(?! to)|(?:{_WE}|{_KIN}) {_BEING}(?:stuck|collapsed|dying"
    r"|freezing to death)",
    rf"(?:{_WE}|{_KIN}) {_BEING}(?:in (?:\w+ )?(?:danger|trouble|distress)|surrounded|cut off"
    r"|on fire)",
    rf"(?:{_WE}|{_KIN}) {_BEING}(?:going to|gonna|about to|might|will) (?:die|burn)"
    r"|dont want to die",
    rf"(?:{_WE}|{_KIN}) {_BEING}(?:fell|fallen)(?! (?:asleep|behind))|fell (?:off|down|into|\d+)",
    rf"(?:{_WE}|{_KIN}) {_BEING}lost(?! (?:my|our|his|her|their|the|a|it|you|track)\b)",
    rf"{_START}(?:help |\w+ly |got )?lost(?:{_END}| (?:and|in|on|near|no|off|at|since|with\w*"
    r"|cant|help|please|need|\d+))",
    rf"lost (?:my|our|the) (?:way|trail)|(?:and|help) lost{_END}|lost consciousness",
    rf"{_KIN} (?:is|are|has gone|went) (?:missing|overdue)|missing (?:person|hiker|child)",
    r"stuck (?:on a (?:ledge|cliff)|between|under|behind (?:the )?fire|in (?:the )?(?:fire|smoke))",
    r"(?:surrounded|cut off|encircled|boxed in) by (?:the |a )?(?:fire|wildfire|flames)",
    rf"{_FIRE} {_GAP}(?:(?:all around|surrounding|closing in on|chasing|on top of) (?:me|us)"
    r"|closing in)",
    rf"{_FIRE} {_GAP}(?:(?:both|all) sides|everywhere{_END}|coming (?:right )?(?:at|for"
    r"|towards?) (?:me|us))",
    rf"{_FIRE} {_GAP}(?:block\w*|cut off) (?:the only|our|my) (?:only )?(?:way|road|exit|escape"
    r"|route)",
    rf"{_FIRE} (?:is |are |has |have |just |now |already |right ){{0,3}}"
    rf"(?:at|in|on|reached|reaching|hit|outside|behind|next to) (?:my|our|the) (?:\w+ )?{_HOME}",
    rf"{_HOME} (?:is |has |just ){{0,2}}(?:on fire|burning|caught (?:on )?fire|catching fire"
    r"|in flames)",
    rf"{_FIRE} (?:is|are) (?:right |almost )?here{_END}|running from (?:the |a )?{_FIRE}",
    rf"(?:need|needs|send|call|get|request\w*) (?:an? |the )?{_RESCUERS}|(?:rescue|save"
    r"|evacuate) (?:me|us)(?! (?:a|the|some))",
    r"get (?:me|us) out|come (?:and )?get (?:me|us)|send (?:someone|somebody)"
    r"|need (?:to be )?(?:rescued|evac\w*ed|evac)",
    r"(?:(?:need|needs|send|get|call for) (?:\w+ )?help|(?:please|somebody|someone"
    rf"|urgent) help){_A_TASK}",
    rf"(?<!\byou )(?<!\bu )(?<!this )(?<!that )help (?:me|us){_A_TASK}|help (?:\. )?(?:help|please"
    rf"|now|fire|asap|quick\w*){_END}",
    r"(?:not|isnt) (?:responding|waking)(?! to (?:my |our )?(?:text|message|call))|wont wake"
    r"|(?:lips|face) (?:\w+ ){0,2}blue|throat (?:\w+ )?(?:swelling|swollen|closing)|lots? of blood",
    rf"{_FIRE} (?:is )?getting (?:\w+ )?close\w* (?:\w+ |\. ){{0,3}}"
    r"dont know (?:where to go|what to do)",
    r"heart (?:problems?|trouble)|(?:hiker|man) down(?! (?:the|at|in|south|here|there))"
    rf"|(?:i|we|he|she|{_KIN}) (?:got|is|am|are) burn(?:ed|t)(?! out)|tree fell on",
    rf"{_CANT} (?:go on(?! (?:the|a|my|our)\b)|get warm|(?:drive|hike) out|see or breathe?)",
    r"(?:out of|no) water (?:\w+ |\. ){0,5}(?:dizzy|confused|faint|cramping|delirious)"
    r"|(?:throwing up|vomiting) (?:\w+ ){0,2}confused",
    r"(?:dont|do not) know where (?:i am|we are)",
    r"car (?:crash|accident|wreck)|shooting at|been shot",
    rf"{_FIRE} {_GAP}(?:right (?:behind|next to) (?:me|us)"
    rf"|all around{_END}|\d+ (?:yards|yds|feet|ft|meters) (?:away|from)|landing on)",
    r"blocked (?:\w+ ){0,2}both (?:ways|directions)",
    r"(?:send|call) (?:the |a )?(?:police|cops|chopper)",
    r"need\w* (?:urgent|immediate) assistance|need\w* assistance (?:urgently|now|asap)",
    rf"(?:no (?:car|ride|vehicle)|need a ride out) (?:\w+ |\. ){{0,3}}"
    rf"{_FIRE} (?:is )?(?:close|coming)",
    r"need\w* (?:urgent |immediate )?medical|kill myself|suicidal|end my life",
)
_SPANISH = (
    r"auxilio|socorro|emergencia|rescat[ea]n?(?:me|nos)|salv[ea]n?(?:me|nos)|saquen(?:me|nos)",
    r"atrapad[oa]s?|herid[oa]s?|lesionad[oa]s?|lastimad[oa]s?|varad[oa]s?|extraviad[oa]s?",
    r"sangrando|sangra|inconsciente|desmay\w+|infarto|convulsion\w*|hipotermia|quemaduras?"
    r"|fractur\w+",
    r"ataque (?:al corazon|cardiaco|de asma)|golpe de calor|dolor (?:de|en el) pecho|mucha sangre",
    r"no (?:esta )?(?:respira(?:ndo)?|reacciona|despierta)|(?:me|nos|se) (?:\w+ )?(?:ahog"
    r"|asfixi)\w+",
    r"no (?:me |nos |se )?(?:puedo|podemos|puede|pueden) (?:salir|respirar|caminar|mover\w*"
    r"|escapar|evacuar|bajar|levantar\w*)",
    r"(?:no (?:hay|tenemos|tengo)|sin) salida|no encuentro (?:el camino|el sendero|la salida|a mi)",
    r"(?:estoy|estamos|esta|estan|ando|andamos) (?:\w+ )?(?:perdid[oa]s?|rodead[oa]s?"
    rf"|atorad[oa]s?|en peligro)|{_START}perdid[oa]s?(?:{_END}| (?:en|y|sin|cerca))",
    r"(?:me perdi|nos perdimos|me he perdido|nos hemos perdido|se perdio mi|me cai"
    r"|se cayo(?! (?:la|el)\b))",
    rf"(?:rompi|rompio|quebre|quebro|torci|torcio|golpee|golpeo) (?:\w+ )?{_CUERPO}"
    rf"|{_CUERPO} (?:\w+ )?(?:rot|quebrad)[oa]s?",
    r"(?:me|se) (?:lastime|lastimo|lesione|lesiono)|(?:me|le|lo|la) (?:mordio|ataco)|mordedura",
    r"pico una? (?:vibora|serpiente|alacran)|(?:tuve|tuvimos|tuvo) un accidente|mi \w+ no aparece",
    rf"{_FUEGO} (?:ya )?viene hacia (?:mi|nosotros|aca|aqui)|encerrad[oa]s? por",
    r"quemando (?:\w+ ){0,3}no (?:tengo|tenemos) (?:carro|coche|como salir)|me siento muy mal",
    r"(?:voy|vamos|va) a morir|(?:me|nos|se) (?:\w+ )?(?:muero|muriendo|morimos)"
    r"|nos (?:\w+ )?(?:quemamos|quemando)",
    rf"{_FUEGO} (?:ya )?(?:(?:llego|llegaron|esta|estan|esta llegando|alcanzo) )?(?:ya )?(?:a|al"
    r"|en) (?:la |mi |nuestra |el )?(?:casa|patio|puerta|techo)",
    rf"{_FUEGO} (?:ya )?(?:nos (?:\w+ )?(?:rode|alcanz)\w+|esta aqui|por todos lados)"
    rf"|rodead[oa]s? (?:de|por) (?:el |las )?{_FUEGO}",
    r"casa (?:se )?(?:esta )?(?:quema|quemando|incendia\w*|en llamas|ardiendo)"
    r"|se (?:esta )?(?:quema|quemando|incendia\w*) (?:mi|la|nuestra) casa",
    r"(?:ayud[ae]n?(?:me|nos)|(?:necesit\w+|mand[ae]n?|envi[ae]n?|favor) ayuda"
    rf"|ayuda (?:\. )?(?:por favor|porfa|urgente|ayuda)){_UNA_TAREA}",
    r"(?:necesit\w+|mand[ae]n?|envi[ae]n?|llam[ae]n?) (?:a )?(?:una? |la |los )?(?:ambulancia"
    r"|rescate|helicoptero|medico|bomberos|policia)",
)
# Looking ahead lets alarms overlap, so a denied one cannot swallow the next.
ENGLISH_ALARM = re.compile(rf"\b(?=(?:{'|'.join(_ENGLISH)})\b)")
SPANISH_ALARM = re.compile(rf"\b(?=(?:{'|'.join(_SPANISH)})\b)")

# Names and set phrases that hold an alarm's word.
HARMLESS = re.compile(
    r"\b(?:non emergency|emergency (?:shelters?|huts?|kits?|contacts?|alerts?|closures?|orders?"
    r"|management|declarations?|plans?|planning|exits?|routes?|bags?|blankets?|numbers?|info\w*"
    r"|evac\w* (?:orders?|warnings?|notices?)|creek"
    r"|preparedness|supplies|updates?|notifications?|broadcasts?|fire (?:closures?|restrictions?))"
    r"|state of emergency|(?:refugios?|albergues?|estado|kit|plan|alertas?|numeros?) de emergencia"
    r"|(?:miles?|mi|mm|marker|milla|km|nobo|sobo|pct|route|hwy|fr|\d{3} (?:to|and)) 911"
    r"|911 (?:\d{3,4}"
    r"|miles?|acres)"
    r"|(?:near|in|at|around|by|for|of|to|de|en) socorro|socorro (?:\. )?(?:nm|new mexico|tx"
    r"|texas|county|fires?)"
    r"|hurt (?:\. )?(?:va|virginia)|(?:mayday|sos) (?:fire|mine|creek|peak|trail)"
    r"|wounded knee|bleeding hearts?|broken (?:back|hand|rib|leg|bone) (?:peak|creek|mountain"
    r"|trail|pass|lake)"
    r"|lost (?:signal|service|reception|connection|power|lake|creek|coast|hills|valley|river)"
    r"|(?:have|has|got|carry|carrying) (?:an? )?sos|stuck (?:in town|at work|in traffic|at home"
    r"|with)"
    r"|cant get (?:\w+ )?(?:out|off) (?:of )?(?:work|my head)|cant leave (?:work|until|till|before)"
    r"|(?:call|do|text|contact) in an emergency|(?:should (?:i|we)|do (?:i|we) need to) call 911"
    r"|(?<!where i )(?<!where we )(?:are we|am i|is (?:she|he|(?:my|our) \w+)) in (?:any )?danger"
    r"|is the (?:\w+ )?(?:fire|wildfire) (?:coming|closing|at|here)"
    r"|(?:hay|existe) alguna emergencia|cant walk (?:that|as|so) far"
    r"|cant leave (?:the|my|our) (?:dog|cat|pet)s?"
    r"|(?:feet|knees|legs) hurt|is the (?:trail|pct|road) cut off|stuck in \w+ waiting"
    r"|dying (?:to|for)|(?:smoke|air) hurt|cant (?:move|zoom) the map)\b"
)
