"""Posts to show a model on. They are invented, and not in the sample."""

INVENTED_POSTS = [
    "Just got word from my cousin: two families are trapped on the school roof in Lower Teska",
    "The river bridge has collapsed and power lines are down all along Mill Road #TeskaFloods",
    "Officials now say 14 people were killed and dozens injured in last night's landslide",
    "we need volunteers and blankets at the town hall tonight, pls share 🙏",
    "UPDATE: flash flood warning until 9pm, stay away from the river https://example.org/alerts",
    "A magnitude 5.8 aftershock was recorded 40 km north of the capital, says the survey office",
    "finally tried that new noodle place, 10/10 would go again",
]
